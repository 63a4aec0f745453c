//! A game on a given graph, with an index that can be made to break each rule.

use hindsolve_games::{Game, GameError, Index, Key, Layer, Place, Rank, Spec, Value};

#[derive(Clone, Debug, Default)]
pub struct Room {
    pub layer: u64,
    /// `None` if the index declines the room.
    pub rank: Option<u64>,
    pub outcome: Option<Value>,
    pub doors: Vec<usize>,
    pub unmoves: Vec<usize>,
}

/// Position `2n` is room `n`, and `2n + 1` its mirror image.
#[derive(Clone, Debug)]
pub struct Maze {
    pub rooms: Vec<Room>,
    /// For each layer, the room with each rank.
    pub ranked: Vec<Vec<Option<usize>>>,
}

impl Maze {
    /// Layers with cycles, repeated moves, loops, unused ranks, declined rooms and endings of every value.
    pub fn random(seed: u64, layers: usize, rooms_in_layer: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let (all, ending_odds, most_doors) = (layers * rooms_in_layer, random.u32(3..40), random.usize(2..6));
        let is_declined = |room: usize| room >= rooms_in_layer && room % rooms_in_layer % 11 == 10;
        let room = |number: usize| {
            let (layer, first) = (number / rooms_in_layer, number - number % rooms_in_layer);
            let outcome = random.choice([Value::Loss, Value::Loss, Value::Win, Value::Draw]);
            let outcome = outcome.filter(|_| random.u32(..ending_odds) == 0);
            let mut doors = Vec::new();
            while outcome.is_none() && (doors.is_empty() || doors.len() < random.usize(..=most_doors)) {
                let door =
                    if random.u8(..6) == 0 { random.usize(first..all) } else { first + random.usize(..rooms_in_layer) };
                if !is_declined(door) || !is_declined(number) && door / rooms_in_layer > layer {
                    doors.push(door);
                }
            }
            Room { layer: layer as u64, rank: (!is_declined(number)).then_some(0), outcome, doors, unmoves: Vec::new() }
        };
        Self::of((0..all).map(room).collect())
    }

    /// Ranks the rooms that are not declined, and finds their unmoves.
    pub fn of(mut rooms: Vec<Room>) -> Self {
        let mut ranked = vec![Vec::new(); rooms.iter().map(|room| room.layer as usize + 1).max().unwrap()];
        for number in 0..rooms.len() {
            let Room { layer, rank, doors, .. } = rooms[number].clone();
            let ranks = &mut ranked[layer as usize];
            rooms[number].rank = rank.map(|_| ranks.len() as u64);
            ranks.push(rank.map(|_| number));
            for door in doors {
                if rooms[door].layer == layer {
                    rooms[door].unmoves.push(number);
                }
            }
        }
        Self { rooms, ranked }
    }
}

impl Game for Maze {
    type Position = usize;
    type Move = usize;

    const NAME: &'static str = "maze";

    fn from_spec(_: &Spec) -> Result<Self, GameError> {
        Err(GameError::new("a maze is built, not named"))
    }

    fn start(&self) -> Option<usize> {
        None
    }

    fn outcome(&self, position: &usize) -> Option<Value> {
        self.rooms[position / 2].outcome
    }

    fn moves(&self, position: &usize, moves: &mut Vec<usize>) {
        moves.extend(0..self.rooms[position / 2].doors.len());
    }

    fn play(&self, position: &usize, door: usize) -> usize {
        2 * self.rooms[position / 2].doors[door] + (position + door) % 2
    }

    fn layer(&self, position: &usize) -> Layer {
        Layer(self.rooms[position / 2].layer)
    }

    fn key_bits(&self) -> u32 {
        32
    }

    fn key(&self, &position: &usize) -> Key {
        Key(position as u128)
    }

    fn position(&self, key: Key) -> usize {
        key.0 as usize
    }

    fn canonical_key(&self, position: &usize) -> Key {
        self.key(&(position & !1))
    }

    fn parse_position(&self, text: &str) -> Result<usize, GameError> {
        text.parse().map_err(|_| GameError::new("no such room"))
    }

    fn format_position(&self, position: &usize) -> String {
        position.to_string()
    }

    fn format_move(&self, _: &usize, door: usize) -> String {
        door.to_string()
    }

    fn symmetric_images(&self, position: &usize, images: &mut Vec<usize>) {
        images.extend([position ^ 1, position ^ 1, *position]);
    }

    fn index(&self) -> Option<&dyn Index<usize>> {
        Some(self)
    }
}

impl Index<usize> for Maze {
    fn layers(&self) -> Vec<(Layer, u64)> {
        (0..).map(Layer).zip(self.ranked.iter().map(|ranks| ranks.len() as u64)).collect()
    }

    fn rank(&self, position: &usize) -> Option<Place> {
        Some(Place { layer: self.layer(position), rank: Rank(self.rooms[position / 2].rank?) })
    }

    fn unrank(&self, place: Place) -> Option<usize> {
        self.ranked[place.layer.0 as usize][place.rank.0 as usize].map(|room| 2 * room)
    }

    fn unmoves(&self, position: &usize, parents: &mut Vec<usize>) {
        parents.extend(self.rooms[position / 2].unmoves.iter().map(|room| 2 * room + 1));
    }
}
