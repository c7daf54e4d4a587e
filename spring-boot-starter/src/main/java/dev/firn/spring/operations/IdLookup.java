package dev.firn.spring.operations;

import dev.firn.IdGenerationException;
import dev.firn.IdGenerator;
import dev.firn.LeasedIdGenerator;
import dev.firn.PublicIds;
import dev.firn.spring.http.IdText;
import dev.firn.spring.oldkeys.OldKeys;
import dev.firn.spring.text.IdFormats;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says what is known of the ID that an operator has pasted, raw or public. */
record IdLookup(IdGenerator generator, @Nullable IdFormats formats) {
    /** Throws {@link IllegalArgumentException} if the text is no ID. */
    Map<String, Object> describe(String pasted, @Nullable String scope) {
        String text = pasted.strip();
        Map<String, Object> report = new LinkedHashMap<>();
        String digits = scope == null && !text.contains("_") ? text : Long.toString(decode(text, scope, report));
        if (!digits.matches("-?[0-9]+")) {
            throw new IllegalArgumentException(
                    "The text is neither an ID's digits nor a public ID with a prefix. For a public ID without one, add ?scope=<its scope>.");
        }
        Map<String, Object> fields = IdText.decode(generator.layout(), digits);
        long id = Long.parseLong(digits);
        report.put("id", Long.toString(id));
        try {
            if (id < OldKeys.lowestMinted(generator.layout(), generator)) {
                // Its bits are no time and no worker.
                report.put("origin", "from before Firn");
                return report;
            }
            report.putAll(fields);
            if (generator instanceof LeasedIdGenerator leased) {
                leased.mintedBy(id).ifPresent(holder -> report.put("mintedBy", holder));
            }
        } catch (IdGenerationException e) {
            report.putAll(fields);
            report.put("error", e.problem());
        }
        return report;
    }

    private long decode(String text, @Nullable String given, Map<String, Object> report) {
        if (formats == null || !formats.hasKey()) {
            throw new IllegalArgumentException(
                    "This application has no firn.public-id.key. Ask one that has, or pass the ID's digits.");
        }
        String prefix = text.substring(0, Math.max(text.indexOf('_'), 0));
        String scope = formats.scopes().withPrefix(prefix).orElse(given);
        if (scope == null) {
            throw new IllegalArgumentException("This application knows no such prefix. Add ?scope=<the ID's scope>.");
        }
        if (given != null && !given.equals(scope)) {
            throw new IllegalArgumentException("The prefix belongs to the scope '" + scope + "'. Leave the scope out.");
        }
        report.put("scope", scope);
        PublicIds keys = formats.scopes().named(scope);
        return keys.decode(text.substring(text.indexOf('_') + 1));
    }
}
