  # The status gets a new name and is spelled out. Collateral is new.
  - version: 2
    tables:
      loan:
        columns: [subsidiary, id, standing, amount, collateral, size]
        renamed: {standing: status}
        map:
          standing: CASE standing WHEN 'P' THEN 'performing' WHEN 'D' THEN 'defaulted' ELSE standing END
