//! Which header has a name that students use without including it.

/// A header and its names. One with many names has several rows.
const HEADERS: &[(&str, &str)] = &[
    ("algorithm", "sort stable_sort find find_if count count_if reverse shuffle random_shuffle"),
    ("algorithm", "swap min max min_element max_element next_permutation prev_permutation unique"),
    ("algorithm", "remove_if fill fill_n copy copy_if transform all_of any_of none_of for_each"),
    ("algorithm", "rotate lower_bound upper_bound binary_search equal clamp replace"),
    (
        "algorithm",
        "remove partition nth_element partial_sort is_sorted minmax find_if_not generate",
    ),
    ("array", "array"),
    ("bitset", "bitset"),
    ("chrono", "chrono"),
    ("deque", "deque"),
    ("fstream", "ifstream ofstream fstream"),
    ("functional", "function greater less ref bind"),
    ("iomanip", "setw setfill setprecision"),
    ("iostream", "cout cin cerr clog wcout endl flush ostream istream ios ios_base streamsize"),
    ("iostream", "fixed"),
    ("iterator", "back_inserter inserter distance advance ostream_iterator"),
    ("limits", "numeric_limits"),
    ("list", "list"),
    ("map", "map multimap"),
    ("memory", "unique_ptr shared_ptr weak_ptr make_unique make_shared"),
    ("numeric", "iota accumulate gcd"),
    ("optional", "optional nullopt"),
    ("queue", "queue priority_queue"),
    ("random", "mt19937 mt19937_64 random_device default_random_engine uniform_int_distribution"),
    ("random", "uniform_real_distribution"),
    ("set", "set multiset"),
    ("sstream", "stringstream istringstream ostringstream"),
    ("stack", "stack"),
    ("stdexcept", "exception runtime_error invalid_argument out_of_range logic_error domain_error"),
    ("stdexcept", "length_error"),
    ("string", "string wstring to_string stoi stol stoll stoul stoull stod getline"),
    ("string_view", "string_view"),
    ("thread", "this_thread thread"),
    ("tuple", "tuple make_tuple tie"),
    ("unordered_map", "unordered_map"),
    ("unordered_set", "unordered_set"),
    ("utility", "pair make_pair move"),
    ("vector", "vector"),
    ("assert.h", "assert"),
    ("ctype.h", "isalpha isdigit isalnum isupper islower isspace toupper tolower"),
    ("float.h", "DBL_MAX FLT_MAX DBL_EPSILON"),
    ("limits.h", "INT_MAX INT_MIN UINT_MAX LONG_MAX LLONG_MAX LLONG_MIN CHAR_BIT UCHAR_MAX"),
    ("locale.h", "setlocale LC_ALL"),
    ("math.h", "sqrt sqrtf pow floor ceil round lround fabs fmod log log2 log10 exp sin cos hypot"),
    ("stdbool.h", "bool"),
    ("stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t SIZE_MAX"),
    ("stdint.h", "intptr_t uintptr_t intmax_t uintmax_t INT32_MAX INT32_MIN INT64_MAX INT64_MIN"),
    ("stdint.h", "UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX uint_fast32_t uint_fast64_t"),
    ("stdio.h", "printf fprintf sprintf snprintf scanf puts putchar getchar fflush stdout stdin"),
    ("stdio.h", "stderr FILE EOF"),
    ("stdlib.h", "rand srand exit system malloc calloc realloc free atoi atol atoll abs qsort"),
    ("stdlib.h", "size_t NULL EXIT_FAILURE EXIT_SUCCESS"),
    ("string.h", "memset memcpy memcmp strlen strcpy strncpy strcmp strcat strchr"),
    ("time.h", "time clock time_t clock_t CLOCKS_PER_SEC"),
    ("stanford/grid.h", "Grid"),
    ("stanford/hashmap.h", "HashMap"),
    ("stanford/hashset.h", "HashSet"),
    ("stanford/map.h", "Map"),
    ("stanford/queue.h", "Queue"),
    ("stanford/set.h", "Set"),
    ("stanford/stack.h", "Stack"),
    ("stanford/vector.h", "Vector"),
    ("stanford/error.h", "error ErrorException"),
    ("stanford/random.h", "randomInteger randomChance randomReal"),
    ("stanford/simpio.h", "getInteger getLine getYesOrNo"),
    ("stanford/strlib.h", "stringToInteger integerToString charToInteger integerToChar"),
    ("stanford/strlib.h", "charToString stringContains stringIndexOf stringSplit stringReplace"),
    ("stanford/strlib.h", "startsWith endsWith toUpperCase toLowerCase trim"),
    ("windows/conio.h", "_getch getch _kbhit"),
    ("windows/windows.h", "Sleep HANDLE COORD DWORD GetStdHandle SetConsoleOutputCP"),
];

pub struct Header {
    pub name: &'static str,
}

impl Header {
    /// Whether its names are in `std` alone.
    pub fn is_in_std(&self) -> bool {
        !self.name.ends_with(".h")
    }

    pub fn is_stand_in(&self) -> bool {
        self.name.contains('/')
    }

    pub fn suits_c(&self) -> bool {
        !self.is_in_std() && !self.name.starts_with("stanford/")
    }
}

pub fn header_of(name: &str) -> Option<Header> {
    let found = HEADERS.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
    found.map(|&(name, _)| Header { name })
}
