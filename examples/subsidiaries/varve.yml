# The group's model at the start. The script appends version-2.yml and version-3.yml in their time.
tables:
  loan:
    key: [subsidiary, id]
    entity_column: subsidiary
    columns:
      id: {type: integer}
      amount: {type: integer}
contracts:
  - version: 1
    tables:
      loan:
        columns: [subsidiary, id, status, amount, size]
        derive:
          size: CASE WHEN amount >= 100000 THEN 'large' ELSE 'small' END
