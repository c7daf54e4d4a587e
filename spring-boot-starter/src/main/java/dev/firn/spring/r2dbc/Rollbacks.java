package dev.firn.spring.r2dbc;

import java.util.function.Consumer;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;

/** Takes actions, and runs them if one reactive transaction ends without a confirmed commit. */
record Rollbacks(TransactionContext transaction) implements Consumer<Runnable> {
    /** Where the subscriber has no transaction, the result drops its actions. */
    static Mono<Consumer<Runnable>> ofTheSubscriber() {
        return TransactionContextManager.currentContext()
                .filter(transaction ->
                        transaction.isActualTransactionActive() && transaction.getSynchronizations() != null)
                .<Consumer<Runnable>>map(Rollbacks::new)
                .onErrorComplete(NoTransactionException.class)
                .defaultIfEmpty(action -> {});
    }

    @Override
    public void accept(Runnable action) {
        // The context is not thread-safe, and the saves of one transaction are filled on several threads.
        synchronized (transaction) {
            if (transaction.getSynchronizations() == null) {
                // It was cancelled while the generator was waiting.
                action.run();
            } else {
                new TransactionSynchronizationManager(transaction).registerSynchronization(new UnlessCommitted(action));
            }
        }
    }

    private record UnlessCommitted(Runnable action) implements TransactionSynchronization {
        @Override
        public Mono<Void> afterCompletion(int status) {
            return status == STATUS_COMMITTED ? Mono.empty() : Mono.fromRunnable(action);
        }
    }
}
