package dev.firn.internal.store;

import java.util.List;

/**
 * What a process asks of the workers that databases mint with in SQL.
 *
 * @param wanted whether it switches minting on. If not, it only exchanges a worker that a copied database has inherited.
 * @param spare how many workers of the range must be left for generators
 * @param markMillis IDs must be dated after this, whatever the workers' rows say
 */
public record SqlWorkers(boolean wanted, int firstRowKey, int lastRowKey, int spare, long markMillis) {
    public static final String HOW_TO_RELEASE =
            "Free the workers of databases that are gone with release_worker, as the runbook says under 'Workers are used up'.";

    private static final int MOST_NAMES = 5;

    /** Names the holders of reserved workers, in a sentence. */
    public static String describe(List<String> holders) {
        return "Reserved for good, to mint in SQL: "
                + String.join(", ", holders.subList(0, Math.min(holders.size(), MOST_NAMES)))
                + (holders.size() > MOST_NAMES ? " and " + (holders.size() - MOST_NAMES) + " more." : ".");
    }

    public boolean includes(int rowKey) {
        return rowKey >= firstRowKey && rowKey <= lastRowKey;
    }
}
