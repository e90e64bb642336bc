-- The made-up database that the demo keeps.
CREATE TABLE customer (id integer PRIMARY KEY, name text NOT NULL, town text);
CREATE TABLE product (code text PRIMARY KEY, price numeric(8, 2) NOT NULL);
CREATE TABLE orders (
    id integer PRIMARY KEY,
    customer_id integer NOT NULL REFERENCES customer,
    product text NOT NULL REFERENCES product,
    quantity integer NOT NULL
);

INSERT INTO customer VALUES (1, 'Harbour Books', 'Bergen'), (2, 'Blue Kettle', 'Leeds');
INSERT INTO product VALUES ('tea', 4.50), ('paper', 12.00);
INSERT INTO orders VALUES (1, 1, 'paper', 10), (2, 2, 'tea', 40), (3, 2, 'paper', 1);
