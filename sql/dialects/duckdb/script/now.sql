timezone('UTC', now())
