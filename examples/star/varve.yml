tables:
  customer:
    key: [id]
    source: {files: "drop/customer-*.csv", at: name}
  plan:
    key: [id]
    columns: {price: {type: integer}}
    source: {files: "drop/plan-*.csv", at: name}
  sale:
    key: [id]
    columns: {sold_at: {type: timestamp}}
    source: {files: "drop/sale-*.csv", at: name}
  dim_customer:
    key: [id]
    derived: |
      SELECT c.id, c.city, p.price
      FROM customer AS c
      LEFT JOIN plan AS p ON p.id = c.plan_id
    styles: [dimension]
views:
  fact_sale:
    sql: |
      SELECT s.id, s.customer_id, s.sold_at, coalesce(d.dim_customer_sk, -1) AS dim_customer_sk
      FROM his.sale_current AS s
      LEFT JOIN his.dim_customer_dimension AS d
        ON d.id = s.customer_id AND s.sold_at >= d.valid_from AND s.sold_at < d.valid_to
