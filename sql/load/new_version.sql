{{at}}, s._hash, {{load}}, {{>load/source}}, {{contract}}, s._line, s._place, {{delivered_at}}, {{is_reload}}, {{load}}
