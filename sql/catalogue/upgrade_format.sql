UPDATE varve_meta.format SET version = {{format_version}} WHERE version < {{format_version}}
