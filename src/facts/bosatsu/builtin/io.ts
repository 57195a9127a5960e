/** State and boundaries, for programs to be examined by. It is trueup's, not Bosatsu's. */
export const IO_SOURCE = `package Trueup/IO

export IO, Cell, Route, pure, flat_map, named_cell, read, write, serve

external struct IO[a: +*]
external struct Cell[a]
external struct Route

external def pure(value: a) -> IO[a]
external def flat_map(io: IO[a], next: a -> IO[b]) -> IO[b]
external def named_cell(name: String, initial: a) -> IO[Cell[a]]
external def read(cell: Cell[a]) -> IO[a]
external def write(cell: Cell[a], value: a) -> IO[Unit]
external def serve(path: String, handler: a -> IO[b]) -> Route
`;
