package io.headwater.lineage.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.headwater.lineage.graph.View;
import io.headwater.lineage.impact.Affected;
import io.headwater.lineage.impact.Verdict;
import java.util.List;

/** What is affected, as JSON. */
public final class ImpactReport {
    private ImpactReport() {}

    public static ObjectNode of(View view, List<Affected> affected, boolean judged) {
        ObjectNode reply = Json.object();
        ArrayNode rows = reply.putArray("affected");
        Verdict worst = Verdict.ADAPTS;
        for (Affected one : affected) {
            ObjectNode row = Json.node(view, one.node());
            rows.add(row);
            Json.put(row, "column", one.column());
            row.put("certainty", Json.label(one.certainty())).put("distance", one.distance());
            Json.texts(row, "owners", view.about(one.node()).ownersOrNone());
            Affected.Judgement judgement = one.judgement();
            if (judgement != null) {
                row.put("verdict", Json.label(judgement.verdict())).put("reason", judgement.reason());
                worst = judgement.verdict().compareTo(worst) > 0 ? judgement.verdict() : worst;
            }
        }
        return judged ? reply.put("verdict", Json.label(worst)) : reply;
    }
}
