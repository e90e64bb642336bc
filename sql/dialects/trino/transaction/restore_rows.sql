CALL {{catalog}}.system.rollback_to_snapshot({{schema}}, {{name}}, {{original}})
