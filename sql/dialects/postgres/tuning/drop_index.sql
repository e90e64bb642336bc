DROP INDEX IF EXISTS varve_store.{{index}}
