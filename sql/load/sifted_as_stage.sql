{{sifted}}
