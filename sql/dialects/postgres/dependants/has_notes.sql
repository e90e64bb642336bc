SELECT count(to_regclass('pg_temp.varve_set_aside'))
