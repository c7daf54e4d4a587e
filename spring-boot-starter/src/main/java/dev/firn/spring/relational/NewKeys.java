package dev.firn.spring.relational;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.transaction.TransactionManager;

/** The new keys of one transaction, numbered in the order in which they were set. It is thread-safe. */
public final class NewKeys {
    private static final int FIRST_PURGE = 1024;

    private final NavigableMap<Long, NewKey> keys = new TreeMap<>();
    private long count;
    private int nextPurge = FIRST_PURGE;

    /**
     * Tells whether a save is sure to be part of the transaction that is active. It is not if there are several databases or transaction
     * managers. A row might then outlast the rollback, and be inserted again if its key were taken back.
     *
     * @param foreignManager the kind of transaction manager, blocking or reactive, whose transactions these saves never see. All others
     *     count, because a bean that does not exist yet may be declared as a bare {@link TransactionManager}
     */
    public static boolean shareTheirTransaction(
            ListableBeanFactory beans, Class<?> database, Class<? extends TransactionManager> foreignManager) {
        return countOf(database, beans) <= 1
                && countOf(TransactionManager.class, beans) - countOf(foreignManager, beans) <= 1;
    }

    private static int countOf(Class<?> type, ListableBeanFactory beans) {
        return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false).length;
    }

    public synchronized void add(NewKey key) {
        keys.put(count++, key);
        if (keys.size() >= nextPurge) {
            keys.values().removeIf(NewKey::isForgotten);
            nextPurge = Math.max(FIRST_PURGE, 2 * keys.size());
        }
    }

    /** Returns the number that the next key will get. */
    public synchronized long count() {
        return count;
    }

    /** Takes back the keys from this number on, each only once. */
    public synchronized void takeBackFrom(long first) {
        Map<Long, NewKey> later = keys.tailMap(first);
        later.values().forEach(NewKey::takeBack);
        later.clear();
    }
}
