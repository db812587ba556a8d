package io.headwater.app.rules;

import io.headwater.app.pipeline.Pipeline;
import io.headwater.rules.steps.RuleSet;
import io.headwater.runtime.Checkup;
import io.headwater.runtime.Faults;
import io.headwater.runtime.Service;
import io.headwater.runtime.ServiceContext;
import io.headwater.schematypes.TableSchema;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Finds the schema that a rule service's input will have, by checking the services before it in silence. */
final class Foresight implements Checkup {
    private final Map<String, TableSchema> topics = new HashMap<>();
    private String id = "";

    private Foresight() {}

    static Optional<TableSchema> schema(Pipeline pipeline, RuleSet rules) {
        Foresight checkup = new Foresight();
        for (Service service : pipeline.services()) {
            if (service.name().equals(rules.name())) {
                break;
            }
            checkup.id = ServiceContext.id(pipeline.name(), service.name());
            try {
                service.check(checkup);
            } catch (Exception e) {
                if (!Faults.foreseen(e)) {
                    throw new IllegalStateException(e);
                }
            }
        }
        return Optional.ofNullable(checkup.topics.get(rules.from()));
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Map<String, TableSchema> topics() {
        return topics;
    }

    @Override
    public void passed(String finding) {}

    @Override
    public void problem(String causeAndCure) {}

    @Override
    public void wouldRun(String sql) {}
}
