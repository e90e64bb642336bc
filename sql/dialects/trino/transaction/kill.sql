CALL system.runtime.kill_query({{query}}, 'varve is rolling this write back')
