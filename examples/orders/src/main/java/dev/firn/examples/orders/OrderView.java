package dev.firn.examples.orders;

import java.time.Instant;
import java.util.List;

record OrderView(OrderId id, String customer, Instant placedAt, List<Line> items) {}
