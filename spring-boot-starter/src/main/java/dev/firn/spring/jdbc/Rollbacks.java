package dev.firn.spring.jdbc;

import dev.firn.spring.relational.NewKey;
import dev.firn.spring.relational.NewKeys;
import java.util.Map;
import java.util.WeakHashMap;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Takes back each {@link NewKey} of one transaction, unless that commits. It is bound to the thread while that is active. */
final class Rollbacks implements TransactionSynchronization {
    private final NewKeys keys = new NewKeys();

    /** The number of the first key after each savepoint. One that is missing is older than all keys. */
    private final Map<Object, Long> savepoints = new WeakHashMap<>();

    private boolean committed;

    /** Does nothing if this thread has no transaction. */
    static void register(NewKey key) {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return;
        }
        Rollbacks current = (Rollbacks) TransactionSynchronizationManager.getResource(Rollbacks.class);
        if (current == null) {
            current = new Rollbacks();
            current.resume();
            TransactionSynchronizationManager.registerSynchronization(current);
        }
        current.keys.add(key);
    }

    @Override
    public void suspend() {
        TransactionSynchronizationManager.unbindResourceIfPossible(Rollbacks.class);
    }

    @Override
    public void resume() {
        TransactionSynchronizationManager.bindResource(Rollbacks.class, this);
    }

    @Override
    public void savepoint(Object savepoint) {
        savepoints.put(savepoint, keys.count());
    }

    @Override
    public void savepointRollback(Object savepoint) {
        keys.takeBackFrom(savepoints.getOrDefault(savepoint, 0L));
    }

    /** First, so that it is unbound before another callback can begin a transaction of its own. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /**
     * A save from a listener joins a transaction that has already ended, so Spring reports its outcome as unknown. If it gets this far,
     * its row is normally committed when the connection is reset.
     */
    @Override
    public void afterCommit() {
        committed = true;
    }

    @Override
    public void afterCompletion(int status) {
        suspend();
        if (status == STATUS_ROLLED_BACK || (status == STATUS_UNKNOWN && !committed)) {
            keys.takeBackFrom(0);
        }
    }
}
