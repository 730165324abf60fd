fn down(n: i32) -> i32 {
    1 + down(n) * down(n + 1) // 15 endless-recursion
}

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let n: i32 = line.trim().parse().unwrap();
    let row = vec![1, 2, 3];
    if n == 1 { println!("Sum:  {}", n) } // 1 spacing Sum: 1
    if n == 2 { println!("count is {n}") } // 2 letter-case Count is 2
    if n == 3 { println!("The smalest is {n}") } // 3 wording The smallest is 3
    if n == 4 { println!("Mean: {:.1}", n as f64) } // 4 number-format Mean: 4.00
    if n == 5 { print!("Enter a number: ") } // 5 extra-text 5
    if n == 5 { println!("{n}") }
    if n == 6 { println!("Height {n} cm") } // 6 missing-text Height 6 cm in all
    if n == 7 { println!("Pair {} {}", n, n + 1) } // 7 order Pair 8 7
    if n == 8 { println!("Twice: {}", n + 2) } // 8 wrong-value Twice: 16
    if n == 10 { println!("{}", row[n as usize]) } // 10 out-of-bounds
    if n == 11 { unsafe { std::ptr::write_volatile((n as usize - 11) as *mut i32, 1) } } // 11 null-pointer
    if n == 12 { println!("{}", n * 1000000000) } // 12 overflow 12000000000
    if n == 13 { println!("{}", 100 / (n - 13)) } // 13 division-by-zero
    let found = 'search: loop { // 14 endless-loop
        if n != 14 { break 'search n }
    };
    if found == 15 { println!("{}", down(n)) }
    if n == 16 { line.parse::<i32>().unwrap(); } // 16 exception
}
