// upstream: cannot, because MLIR has no StableHLO
// not for: linux windows, because only `memrefc run` prints tensors

!int = tensor<i32>
!long = tensor<1000000xi32>
!nested = tuple<!int, tuple<!int, !stablehlo.token>>

sdy.mesh @mesh = <["x"=1]>

// Unless this is inlined, each call copies the whole table.
func.func private @store(%table: !long, %at: !int, %value: tensor<1xi32>) -> !long {
  %0 = stablehlo.dynamic_update_slice %table, %value, %at : (!long, tensor<1xi32>, !int) -> !long
  return %0 : !long
}

func.func private @second(%both: !nested) -> !int {
  %inner = stablehlo.get_tuple_element %both[1] : (!nested) -> tuple<!int, !stablehlo.token>
  %0 = stablehlo.get_tuple_element %inner[0] : (tuple<!int, !stablehlo.token>) -> !int
  return %0 : !int
}

func.func private @double(%x: !int) -> !int {
  %0 = stablehlo.add %x, %x : !int
  return %0 : !int
}

func.func @main() -> (tensor<4xi32>, !int, tensor<13xi32>, !int, !int, tensor<ui32>, tensor<ui32>) {
  %zero = stablehlo.constant dense<0> : !int
  %one = stablehlo.constant dense<1> : !int
  %end = stablehlo.constant dense<1000000> : !int
  %zeros = stablehlo.constant dense<0> : !long
  %counted:3 = stablehlo.while(%i = %zero, %bound = %end, %table = %zeros) : !int, !int, !long
    cond {
      %goes_on = stablehlo.compare LT, %i, %bound : (!int, !int) -> tensor<i1>
      stablehlo.return %goes_on : tensor<i1>
    } do {
      %next = stablehlo.add %i, %one : !int
      %value = stablehlo.reshape %next : (!int) -> tensor<1xi32>
      %stored = func.call @store(%table, %i, %value) : (!long, !int, tensor<1xi32>) -> !long
      stablehlo.return %next, %bound, %stored : !int, !int, !long
    }
  %samples = stablehlo.slice %counted#2 [0:1000000:333333] : (!long) -> tensor<4xi32>
  %power = stablehlo.while(%x = %one) : !int
    cond {
      %goes_on = stablehlo.compare LE, %x, %counted#0 : (!int, !int) -> tensor<i1>
      stablehlo.return %goes_on : tensor<i1>
    } do {
      %next = stablehlo.composite "test.double" %x {decomposition = @double} : (!int) -> !int
      stablehlo.return %next : !int
    }

  // Each step makes its tensors anew, and one of them from the other's old value.
  %few = stablehlo.iota dim = 0 : tensor<3xi32>
  %more = stablehlo.iota dim = 0 : tensor<5xi32>
  %five = stablehlo.constant dense<5> : !int
  %state:4 = stablehlo.while(%i = %one, %point = %few, %older = %more, %newer = %more)
      : !int, tensor<3xi32>, tensor<5xi32>, tensor<5xi32>
    cond {
      %goes_on = stablehlo.compare LT, %i, %five : (!int, !int) -> tensor<i1>
      stablehlo.return %goes_on : tensor<i1>
    } do {
      %next = stablehlo.add %i, %one : !int
      %mirrored = stablehlo.reverse %point, dims = [0] : tensor<3xi32>
      %moved = stablehlo.subtract %point, %mirrored : tensor<3xi32>
      %sum = stablehlo.add %older, %newer : tensor<5xi32>
      stablehlo.return %next, %moved, %newer, %sum : !int, tensor<3xi32>, tensor<5xi32>, tensor<5xi32>
    }
  %final = stablehlo.concatenate %state#1, %state#2, %state#3, dim = 0
    : (tensor<3xi32>, tensor<5xi32>, tensor<5xi32>) -> tensor<13xi32>

  %false = stablehlo.constant dense<false> : tensor<i1>
  %negative = "stablehlo.if"(%false) ({
      stablehlo.return %one : !int
    }, {
      %negated = stablehlo.negate %power : !int
      stablehlo.return %negated : !int
    }) : (tensor<i1>) -> !int
  %last = "stablehlo.case"(%negative) ({
      stablehlo.return %zero : !int
    }, {
      stablehlo.return %one : !int
    }, {
      stablehlo.return %negative : !int
    }) : (!int) -> !int

  %first = stablehlo.create_token : !stablehlo.token
  %token = stablehlo.after_all %first, %first : !stablehlo.token
  %inner = stablehlo.tuple %end, %token : tuple<!int, !stablehlo.token>
  %both = stablehlo.tuple %one, %inner : !nested
  %member = func.call @second(%both) : (!nested) -> !int
  %kept = stablehlo.optimization_barrier %member : !int
  %placed = sdy.sharding_constraint %kept <@mesh, []> : !int
  %moved = sdy.reshard %placed <@mesh, []> : !int
  %same = stablehlo.custom_call @Sharding(%moved) {mhlo.sharding = "{replicated}"} : (!int) -> !int
  %replica = stablehlo.replica_id : tensor<ui32>
  %partition = stablehlo.partition_id : tensor<ui32>
  return %samples, %power, %final, %last, %same, %replica, %partition
    : tensor<4xi32>, !int, tensor<13xi32>, !int, !int, tensor<ui32>, tensor<ui32>
}
