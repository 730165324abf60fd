//! The geometry of a board: which cells make up each row, column and box.

/// The values that a cell may still take are kept as the bits of a `u64`.
pub const LARGEST_SIZE: usize = 64;

/// The geometry of a board of one size. A *unit* is a row, a column or a box.
pub struct Shape {
    /// Cells along a side of the board.
    pub size: usize,
    /// Cells along a side of a box.
    pub box_size: usize,
    /// The cells of each unit.
    pub units: Vec<Vec<usize>>,
    /// The three units of each cell.
    pub units_of: Vec<[usize; 3]>,
}

impl Shape {
    /// Fails with the reason if no board has this size.
    pub fn new(size: usize) -> Result<Self, String> {
        let box_size = size.isqrt();
        if size > LARGEST_SIZE {
            return Err(format!("the largest size this program takes is {LARGEST_SIZE}"));
        }
        if size == 0 || box_size * box_size != size {
            return Err("the size must be a positive perfect square".into());
        }

        let mut units = vec![Vec::new(); 3 * size];
        let mut units_of = Vec::new();
        for cell in 0..size * size {
            let (row, column) = (cell / size, cell % size);
            let box_index = row / box_size * box_size + column / box_size;
            let own_units = [row, size + column, 2 * size + box_index];
            for unit in own_units {
                units[unit].push(cell);
            }
            units_of.push(own_units);
        }
        Ok(Self { size, box_size, units, units_of })
    }

    pub fn cell_count(&self) -> usize {
        self.size * self.size
    }
}
