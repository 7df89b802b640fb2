// upstream: cannot, because its pipeline has no lowering for a scan.
func.func @scan(%m: vector<2x3xi32>, %line: vector<4xf32>) {
  %ten = arith.constant dense<10> : vector<2xi32>
  %along:2 = vector.scan <add>, %m, %ten {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  vector.print %along#0 : vector<2x3xi32>
  vector.print %along#1 : vector<2xi32>
  %three = arith.constant dense<3> : vector<3xi32>
  %down:2 = vector.scan <mul>, %m, %three {inclusive = false, reduction_dim = 0} : vector<2x3xi32>, vector<3xi32>
  vector.print %down#0 : vector<2x3xi32>
  vector.print %down#1 : vector<3xi32>
  %start = arith.constant dense<1.5> : vector<f32>
  %peaks:2 = vector.scan <maximumf>, %line, %start {inclusive = false, reduction_dim = 0} : vector<4xf32>, vector<f32>
  vector.print %peaks#0 : vector<4xf32>
  vector.print %peaks#1 : vector<f32>
  return
}

func.func @main() {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %line = arith.constant dense<[1.0, 4.0, 2.0, 8.0]> : vector<4xf32>
  call @scan(%m, %line) : (vector<2x3xi32>, vector<4xf32>) -> ()
  return
}
