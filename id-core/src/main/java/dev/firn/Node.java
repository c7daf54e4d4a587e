package dev.firn;

import dev.firn.store.LeaseStore;

/** The parts of one leased generator, wired together and with no thread of their own. */
record Node(Minter minter, Gate gate, Grants grants, Lease lease) {
    static Node assemble(LeaseSettings settings, LeaseStore store, Host host) {
        MintSettings mint = settings.mint();
        Counters counters = new Counters();
        ClockWatch clock = new ClockWatch(mint, host.time(), counters, host.log());
        Grants grants = new Grants(mint);
        Lease lease = new Lease(settings, store, host, clock, grants, counters);
        Gate gate = new Gate(mint, host.time(), clock, grants, lease, counters);
        return new Node(new Minter(mint.layout(), host.hotClockMillis(), grants, gate), gate, grants, lease);
    }

    GeneratorStatus status() {
        return lease.status(gate.currentRefusal());
    }
}
