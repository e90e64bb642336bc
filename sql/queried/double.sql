{{! By way of its text, so that the 32-bit 0.1 stays 0.1. }}
CAST(CAST({{column}} AS VARCHAR) AS {{type}})
