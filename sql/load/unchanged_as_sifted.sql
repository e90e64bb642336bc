{{unchanged}}
