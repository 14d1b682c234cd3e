"""Programs and what is done to them, from the bottom up: `symbolic`, `ir`, `ops`, `passes`,
`autodiff` and `formats`. The compiler knows no device and no `Tensor`."""
