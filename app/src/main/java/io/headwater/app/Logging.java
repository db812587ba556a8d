package io.headwater.app;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.logging.LogManager;

/**
 * Logs to standard error: Headwater's own lines, and only the embedded broker's faults from among the libraries'. The
 * variable {@code HEADWATER_LOG} lets the libraries speak too, from a level such as {@code warn} or {@code info}.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    private static final String SERVICE = "io.headwater.service.";

    /** These say why a broker halts. Others also call a request an error that its client just sends again. */
    private static final List<String> BROKER_FAULTS =
            List.of("kafka.log", "org.apache.kafka.storage", "org.apache.kafka.server.fault");

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        // The PostgreSQL driver logs there, and quotes a URL that it cannot parse, password and all.
        LogManager.getLogManager().reset();

        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setLayout(new Line());
        encoder.setCharset(StandardCharsets.UTF_8);
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(loggers);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();

        Level wanted = Level.toLevel(System.getenv("HEADWATER_LOG"), Level.OFF);
        // Below this, the libraries print the headers and packets that they send, with tokens and rows.
        Level libraries = wanted.isGreaterOrEqual(Level.INFO) ? wanted : Level.INFO;
        Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(console);
        root.setLevel(libraries);
        for (String name : BROKER_FAULTS) {
            loggers.getLogger(name).setLevel(libraries.isGreaterOrEqual(Level.ERROR) ? Level.ERROR : libraries);
        }
        loggers.getLogger("io.headwater").setLevel(wanted.isGreaterOrEqual(Level.INFO) ? Level.INFO : wanted);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static final class Line extends LayoutBase<ILoggingEvent> {
        private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                        "yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT)
                .withZone(ZoneId.systemDefault());

        @Override
        public String doLayout(ILoggingEvent event) {
            String logger = event.getLoggerName();
            String speaker = logger.startsWith(SERVICE)
                    ? logger.substring(SERVICE.length())
                    : logger.startsWith("io.headwater") ? "headwater" : logger;
            String level = event.getLevel().equals(Level.INFO) ? "" : event.getLevel() + " ";
            String trace =
                    event.getThrowableProxy() == null ? "" : ThrowableProxyUtil.asString(event.getThrowableProxy());
            return TIME.format(event.getInstant()) + " " + level + speaker + ": " + event.getFormattedMessage() + "\n"
                    + trace;
        }
    }
}
