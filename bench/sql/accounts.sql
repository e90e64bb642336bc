-- A made-up table of accounts, on day 0 or 1. The same size gives the same rows.
-- Overnight 10 rows in 1,000 change, 2 are new and 1 is gone.
CREATE TEMP MACRO draw(id, purpose, choices) AS CAST(hash(purpose || ':' || id) % choices AS BIGINT);
CREATE TEMP MACRO term(id, purpose, choices) AS
    translate(left(md5(purpose || draw(id, purpose, choices)), 8), '0123456789', 'ilmnorstuv');

CREATE TEMP MACRO accounts(highest_id, day) AS TABLE
SELECT id,
       term(id, 'given', 4000) AS given_name,
       term(id, 'family', 90000) AS family_name,
       concat(given_name, id, '@', term(id, 'host', 500), '.example') AS email,
       concat(term(id, 'road', 25000), ' Road ', 1 + draw(id, 'house', 400),
              CASE WHEN draw(id, 'upstairs', 8) = 0 THEN ', upstairs' END) AS address,
       term(id, 'town', 2500) AS town,
       CASE draw(id, 'plan', 5) WHEN 0 THEN NULL WHEN 1 THEN 'plus' ELSE 'basic' END AS plan,
       0.01 * (draw(id, 'balance', 3000000) + CASE WHEN draw(id, 'fate', 1000) < 10 THEN day ELSE 0 END)
           AS balance,
       DATE '2024-06-01' + CAST(draw(id, 'renews', 730) AS INTEGER) AS renews_on,
       TIMESTAMP '2024-05-31' - INTERVAL (draw(id, 'opened', 300000000)) SECOND AS opened_at
FROM generate_series(1, highest_id) AS ids (id)
WHERE day = 0 OR draw(id, 'fate', 1000) <> 999;
