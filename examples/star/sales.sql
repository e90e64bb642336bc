SELECT f.id AS sale, f.customer_id, f.sold_at, f.dim_customer_sk, d.city, d.price
FROM exposed.fact_sale AS f
JOIN his.dim_customer_dimension AS d ON d.dim_customer_sk = f.dim_customer_sk
ORDER BY sale
