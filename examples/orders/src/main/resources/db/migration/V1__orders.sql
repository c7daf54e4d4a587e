CREATE TABLE orders (
    id        bigint       PRIMARY KEY,
    customer  varchar(200) NOT NULL,
    placed_at timestamptz  NOT NULL
);

CREATE TABLE order_items (
    id       bigint      PRIMARY KEY,
    order_id bigint      NOT NULL REFERENCES orders,
    sku      varchar(64) NOT NULL,
    quantity integer     NOT NULL CHECK (quantity > 0)
);

CREATE INDEX ON order_items (order_id);
