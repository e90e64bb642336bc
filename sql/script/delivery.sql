{{delivery_table}}
