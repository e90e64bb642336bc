{{! The columns that two rows share if they speak of one key at one time. }}
{{match}}{{#batched}}, _delivered_at{{/batched}}{{#has_row_times}}, _row_time{{/has_row_times}}
