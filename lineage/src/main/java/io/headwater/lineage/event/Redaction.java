package io.headwater.lineage.event;

import java.util.List;
import java.util.regex.Pattern;

/** Takes credentials out of names, SQL and error messages. Repeating it changes nothing more. */
public final class Redaction {
    static final String SECRET = "(?:password|passwd|pwd|secret|token|credentials?|signature|\\bsig"
            + "|(?:api|access|account|private|secret)[_.-]?key|jaas\\.config)";

    private static final String QUOTED = "(?:'[^']*'|\"[^\"]*\")";

    private record Rule(Pattern pattern, String replacement) {
        Rule(String pattern, String replacement) {
            this(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE), replacement);
        }
    }

    private static final List<Rule> IN_URLS = List.of(
            new Rule("://[^/\\s:@]{0,256}:(?!\\d+[/,])\\S{0,256}@", "://"),
            new Rule("(https?://)[^/\\s@]{1,256}@", "$1"),
            new Rule("(oracle:\\w+:)[^@\\s]\\S{0,256}@", "$1@"),
            new Rule("([?&;][\\w.-]{0,64}" + SECRET + "=)(?:\\{[^}]{0,256}}|[^\\s&;'\"]+)", "$1***"));

    private static final List<Rule> IN_TEXT = List.of(
            new Rule("(" + SECRET + "['\"]?\\s{0,8}[=:]\\s{0,8})" + QUOTED, "$1'***'"),
            new Rule("(\\bpassword: )[^\\s'\"]+", "$1***"),
            new Rule("(" + SECRET + "=)[^\\s&;,)'\"]+", "$1***"),
            new Rule("(\\b(?:password|credentials|secret|secret_access_key)\\s{1,8})'[^']*'", "$1'***'"),
            new Rule("(\\bidentified\\s{1,8}by\\s{1,8})(?:" + QUOTED + "|\\w+)", "$1'***'"));

    private Redaction() {}

    /** For a name, in which only a URL can hold a secret: {@code token=7} may be a partition of a folder. */
    static String ofName(String name) {
        return name.indexOf('@') < 0 && name.indexOf('=') < 0 ? name : apply(IN_URLS, name);
    }

    public static String ofText(String text) {
        String rest = ofName(text);
        boolean oneWord =
                rest.indexOf(' ') < 0 && rest.indexOf('=') < 0 && rest.indexOf('\'') < 0 && rest.indexOf('"') < 0;
        return oneWord ? rest : apply(IN_TEXT, rest);
    }

    private static String apply(List<Rule> rules, String text) {
        String result = text;
        for (Rule rule : rules) {
            result = rule.pattern.matcher(result).replaceAll(rule.replacement);
        }
        return result;
    }
}
