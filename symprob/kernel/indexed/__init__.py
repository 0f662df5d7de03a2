"""What the laws on families of any size, and on sums over values, compute."""
