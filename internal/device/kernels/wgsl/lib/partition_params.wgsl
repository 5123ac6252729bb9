    tile_keys: u32,
    band_tiles: u32,
    finish_keys: u32, // the most that a tile of the finish sorts
    row_words: u32,  // of this level's splitters and counts: the most buckets of a segment
    first_band_owner: u32, // where the bands follow the tiles in the table of owners
