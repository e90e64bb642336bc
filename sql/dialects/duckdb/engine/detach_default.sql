{{! Its name would clash with a schema called "memory". }}
DETACH memory
