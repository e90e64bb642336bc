SELECT {{>ask/shown_columns}},
       {{>styles/scd_id}} AS {{dbt_scd_id}},
       v._valid_from AS {{dbt_updated_at}},
       v._valid_from AS {{dbt_valid_from}},
       v._valid_to AS {{dbt_valid_to}}
FROM (
    {{>styles/versions}}
) AS v
