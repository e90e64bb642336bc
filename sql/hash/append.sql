 || {{>hash/part}}
