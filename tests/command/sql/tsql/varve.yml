# Between them, these tables reach what a model alone can have printed for SQL Server.
tables:
  plain:
    key: [id]
    track: [source]
    grain: day
    max_changes: 50%
    delete_marker: {column: op, values: [D]}
    styles:
      yres: {restart_row_ids: true}
      wherescape: {}
      vault: {}
      bragi: {helpers: true}
      dbt: {hard_deletes: new_record, dbt_valid_to_current: "9999-12-31"}
      dimension: {}
    columns:
      id: {type: binary}
      v: {required: true}
      seen: {on_change: overwrite}
      note: {on_change: ignore}
  events:
    key: [id]
    mode: delta
    time_column: at
    sequence: n
    time_zone: "+02:00"
    styles: {bragi: {}, dbt: {updated_at: v}}
    columns: {id: {}, v: {type: timestamp}}
  batches:
    key: [region, id]
    mode: reload
    partition: [region]
    time_column: at
    batch_column: day
    columns: {region: {type: integer}, id: {}, v: {type: date}}
  wiped:
    key: [id]
    mode: overwrite
    columns: {id: {type: json}, v: {type: boolean}}
  # PostgreSQL is not taught the texts of these types.
  typed:
    key: [id]
    columns: {id: {type: uuid}, d: {type: "decimal(9,3)"}, f: {type: double}}
