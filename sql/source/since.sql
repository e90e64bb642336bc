{{column}} >= {{parameter}}
