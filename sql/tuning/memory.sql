{{! Where the engine lives in this process: it may use `engine_bytes` from now on. }}
