tables:
  shop:
    key: [id]
    bad_rows: reject
    persist: true
    styles: [yres, wherescape, vault, bragi, dbt]
    checks: {positive: sales > 0}
    columns:
      id: {type: integer}
      city: {aliases: [town], required: true}
      sales: {type: "decimal(12,2)"}
      share: {type: double}
      is_open: {type: boolean}
      since: {type: date, format: DD/MM/YYYY}
      seen: {type: timestamp, on_change: overwrite}
      remark: {on_change: ignore}
      logo: {type: binary}
      extra: {type: json}
  event:
    key: [id]
    mode: delta
    hash: md5
    time_column: changed_at
    time_zone: Europe/Oslo
    sequence: step
    delete_marker: {column: op, values: [D]}
  stock: {key: [site, item], partition: [site], batch_column: day, grain: day, hash: sha256}
  loan: {key: [sender, id], entity_column: sender, track: [source, contract], schema: finance}
  'odd "name"': {duplicates: last}
  branch:
    key: [id]
    derived: SELECT s.id, s.city, e.v FROM shop s LEFT JOIN event e ON e.id = CAST(s.id AS varchar)
    grain: day
    styles: [dimension]
views:
  cities: {sql: "SELECT city, count(*) AS versions FROM his.shop GROUP BY city", persist: true}
  busiest: {sql: "SELECT max(versions) AS most FROM exposed.cities"}
contracts:
  - version: 1
    tables:
      loan:
        columns: [sender, id, state, kind]
        derive: {kind: "CASE state WHEN 'P' THEN 'good' ELSE 'bad' END"}
