package dev.firn.spring.r2dbc;

import dev.firn.spring.relational.NewKey;
import dev.firn.spring.relational.NewKeys;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.core.publisher.Mono;

/** Takes back each {@link NewKey} of one reactive transaction, unless that commits. */
final class Rollbacks implements TransactionSynchronization, Consumer<NewKey> {
    private final NewKeys keys = new NewKeys();
    private volatile boolean committing;
    private volatile boolean committed;
    private volatile boolean rolledBack;

    /** Returns nothing if the subscriber has no transaction. */
    static Mono<Consumer<NewKey>> ofTheSubscriber() {
        return TransactionContextManager.currentContext()
                .onErrorComplete(NoTransactionException.class)
                .flatMap(Rollbacks::of);
    }

    private static Mono<Consumer<NewKey>> of(TransactionContext transaction) {
        Set<TransactionSynchronization> all = transaction.getSynchronizations();
        if (all == null || !transaction.isActualTransactionActive()) {
            return Mono.empty();
        }
        for (TransactionSynchronization each : all) {
            if (each instanceof Rollbacks known) {
                return Mono.just(known);
            }
        }
        Rollbacks fresh = new Rollbacks();
        all.add(fresh);
        return Mono.just(fresh);
    }

    @Override
    public void accept(NewKey key) {
        keys.add(key);
        // A cancel may have come while the key was being minted.
        if (rolledBack) {
            keys.takeBackFrom(0);
        }
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
        return Mono.fromRunnable(() -> committing = true);
    }

    /** After a cancel, as by a timeout, the retry begins without waiting for the rollback. */
    @Override
    public Mono<Void> beforeCompletion() {
        return committing ? Mono.empty() : takeBackAll();
    }

    /**
     * A save from a listener joins a transaction that has already ended, so Spring reports its outcome as unknown. If it gets this far,
     * its row is normally committed when the connection is reset.
     */
    @Override
    public Mono<Void> afterCommit() {
        return Mono.fromRunnable(() -> committed = true);
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        return status == STATUS_ROLLED_BACK || (status == STATUS_UNKNOWN && !committed) ? takeBackAll() : Mono.empty();
    }

    private Mono<Void> takeBackAll() {
        return Mono.fromRunnable(() -> {
            rolledBack = true;
            keys.takeBackFrom(0);
        });
    }
}
