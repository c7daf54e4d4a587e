package dev.firn.spring.jdbc;

import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** An action for when a transaction ends without a confirmed commit. */
record UnlessCommitted(Runnable action) implements TransactionSynchronization {
    /** Does nothing if this thread has no transaction. */
    static void register(Runnable action) {
        if (TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new UnlessCommitted(action));
        }
    }

    @Override
    public void afterCompletion(int status) {
        if (status != STATUS_COMMITTED) {
            action.run();
        }
    }
}
