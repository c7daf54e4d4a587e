package dev.firn.internal.connect;

import dev.firn.internal.clock.Time;
import java.io.IOException;
import java.net.Socket;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call for a connection. It has a thread of its own, because a {@code DataSource} need have no time limit. */
final class Login extends Thread {
    final Destination destination;
    final long beganNanos;
    final CompletableFuture<Arrival> result = new CompletableFuture<>();
    private final Time time;
    private @Nullable Socket socket;

    Login(Destination destination, Time time) {
        // Inheriting no thread locals keeps the caller's tenant or transaction out.
        super(null, null, "firn-connect", 0, false);
        this.destination = destination;
        this.time = time;
        beganNanos = time.monotonicNanos();
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            Loan loan = Loan.of(destination.login().getConnection());
            if (!result.complete(new Arrival(loan, destination, time.monotonicNanos()))) {
                loan.giveBack();
            }
        } catch (CancellationException e) {
            // A future that fails with this type would count as cancelled, and so as given up.
            result.completeExceptionally(new SQLException(e.toString(), e));
        } catch (SQLException | RuntimeException | Error e) {
            result.completeExceptionally(e);
        }
    }

    /** Notes the socket on which the driver logs in. */
    synchronized void watch(Socket opened) {
        if (result.isCancelled()) {
            // An IOException would make the driver avoid its next host for a while, for the application too.
            throw new CancellationException("The login was given up.");
        }
        socket = opened;
    }

    /** Gives the connection back, now or when it comes. Ends a wait in a pool or on a watched socket, but no other wait. */
    void giveUp() {
        if (result.cancel(false)) {
            interrupt();
            closeSocket();
        } else if (!result.isCompletedExceptionally()) {
            result.join().loan().giveBack();
        }
    }

    private synchronized void closeSocket() {
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException e) {
            // Closed already.
        }
    }
}
