  # The same columns, but a loan is large only from 250,000.
  - version: 3
    tables:
      loan:
        columns: [subsidiary, id, standing, amount, collateral, size]
        derive:
          size: CASE WHEN amount >= 250000 THEN 'large' ELSE 'small' END
