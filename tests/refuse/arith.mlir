func.func @f(%a: f32) {
  %0 = arith.addi %a, %a : f32 // error: needs signless integers
  return
}
// -----
func.func @f(%a: ui8) {
  %0 = arith.muli %a, %a : ui8 // error: needs signless integers
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.negf %a : i32 // error: needs floats
  return
}
// -----
func.func @f(%a: i32, %b: i64) {
  %0 = "arith.subi"(%a, %b) : (i32, i64) -> i32 // error: needs `i32`, found `i64`
  return
}
// -----
func.func @f(%a: f32) {
  %0 = arith.addf %a, %a fastmath<quick> : f32 // error: expected one of none, reassoc
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.extsi %a : i32 to i32 // error: to a wider one
  return
}
// -----
func.func @f(%a: index) {
  %0 = arith.trunci %a : index to i32 // error: to a narrower one
  return
}
// -----
func.func @f(%a: f16) {
  %0 = arith.extf %a : f16 to bf16 // error: to a wider one
  return
}
// -----
func.func @f(%a: f64) {
  %0 = "arith.truncf"(%a) <{roundingmode = 5 : i32}> : (f64) -> f32 // error: `roundingmode`
  return
}
// -----
func.func @f(%a: vector<2xi32>) {
  %0 = arith.sitofp %a : vector<2xi32> to vector<3xf32> // error: needs `vector<2xf32>`
  return
}
// -----
func.func @f(%a: f32) {
  %0 = arith.fptosi %a : f32 to index // error: a float to a signless integer
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.index_cast %a : i32 to i64 // error: an index to a signless integer or back
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.bitcast %a : i32 to f64 // error: of the same width
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.cmpi olt, %a, %a : i32 // error: expected one of eq, ne
  return
}
// -----
func.func @f(%a: f32) {
  %0 = "arith.cmpf"(%a, %a) <{predicate = 16}> : (f32, f32) -> i1 // error: `predicate`
  return
}
// -----
func.func @f(%c: vector<2xi1>, %a: vector<3xi8>) {
  %0 = arith.select %c, %a, %a : vector<2xi1>, vector<3xi8> // error: needs `vector<3xi1>`
  return
}
// -----
func.func @f(%a: i32) {
  %0:2 = arith.addui_extended %a, %a : i32, i32 // error: needs `i1` as result 1
  return
}
// -----
func.func @f(%a: i32) {
  %0 = arith.mulsi_extended %a, %a : i32 // error: has 2 results
  return
}
// -----
func.func @f() {
  %0 = arith.constant 1 : si8 // error: a signless integer
  return
}
// -----
func.func @f() {
  %0 = arith.constant "text" // error: a constant is a number
  return
}
// -----
func.func @f() {
  %0 = "arith.constant"() <{value = 1 : i8}> : () -> i32 // error: needs `i8`
  return
}
// -----
func.func @f() {
  %0 = arith.constant 1.0 : f80 // error: unsupported: the type `f80`
  return
}

// -----

func.func @f(%a: f32, %s: f8E8M0FNU) {
  %0 = arith.scaling_extf %a, %s : f32, f8E8M0FNU to f16 // error: to a wider one
  return
}

// -----

func.func @f(%a: f4E2M1FN, %s: f8E8M0FNU) {
  %0 = arith.scaling_truncf %a, %s : f4E2M1FN, f8E8M0FNU to f16 // error: to a narrower one
  return
}

// -----

func.func @f(%a: f4E2M1FN, %s: f8E8M0FNU) {
  %0 = arith.scaling_extf %a, %s upward : f4E2M1FN, f8E8M0FNU to f16 // error: takes no rounding mode
  return
}

// -----

func.func @f(%a: f4E2M1FN, %s: i8) {
  %0 = arith.scaling_extf %a, %s : f4E2M1FN, i8 to f16 // error: floats
  return
}

// -----

func.func @f(%a: vector<2xf4E2M1FN>, %s: f32) {
  %0 = arith.scaling_extf %a, %s : vector<2xf4E2M1FN>, f32 to vector<2xf16> // error: vector<2xf32>
  return
}

// -----

func.func @f(%a: f4E2M1FN, %s: f8E4M3FN) {
  %0 = arith.scaling_extf %a, %s : f4E2M1FN, f8E4M3FN to f16 // error: unsupported: a scale of type `f8E4M3FN`
  return
}

// -----

func.func @f() {
  %0 = arith.constant -2.0 : f8E8M0FNU // error: has no negative numbers
  return
}

// -----

func.func @f() {
  %0 = arith.constant 0x10 : f4E2M1FN // error: these are not the bits
  return
}

// -----

func.func @f(%a: f8E5M2) {
  %0 = complex.create %a, %a : complex<f8E5M2> // error: unsupported: the type `complex<f8E5M2>`
  return
}

// -----

func.func @f(%a: f16) {
  %0 = arith.convertf %a : f16 to f32 // error: to another of its width
  return
}

// -----

func.func @f(%a: f16) {
  %0 = arith.convertf %a : f16 to f16 // error: to another of its width
  return
}

// -----

func.func @f(%a: f64) {
  %0 = arith.addf %a, %a upward : f64 // error: unsupported: `arith.addf` of `f64` in a mode
  return
}

// -----

func.func @f(%a: i32) {
  %0 = arith.flush_denormals %a : i32 // error: floats
  return
}

// -----

func.func @f(%a: i32) {
  %0 = arith.maximumnumf %a, %a : i32 // error: floats
  return
}

// -----

func.func @f(%a: i32) {
  %0:2 = arith.subui_extended %a, %a : i32, i32 // error: i1
  return
}
