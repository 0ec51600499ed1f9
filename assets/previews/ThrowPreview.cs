// A throw from hitlab, in Unity's axes. Save this as ThrowPreview.cs and add it to any object: it draws the arc as a
// ribbon. Set start and startVelocity from your game, and read Points and Contacts.
using System;
using System.Collections.Generic;
using UnityEngine;

[ExecuteAlways]
public class ThrowPreview : MonoBehaviour
{
    [Header("Arc, in world space")]
    public Vector3 start = new Vector3(0f, 1.5f, 0f);
    public Vector3 startVelocity = new Vector3(0f, 6f, 8f);
    public Vector3 gravity = new Vector3(0f, -9.81f, 0f);
    public Vector3 wind = new Vector3(0f, 0f, 0f);
    public float drag = 0f;
    [Min(1e-5f)] public float step = 0.02f;
    [Min(1)] public int maxPoints = 500;
    [Min(1)] public int stride = 1;
    public float fuse = float.PositiveInfinity;

    [Header("Landing and bounces")]
    public float radius = 0.05f;
    public LayerMask layers = -5;
    public int bounces = 0;
    public float bounciness = 0.4f;
    public float friction = 0.6f;

    [Header("Rigid ball")]
    // Follows a Rigidbody with a SphereCollider and continuous collision detection. drag is then its linear damping.
    public bool isRigidBall = false;
    public Vector3 startSpin = new Vector3(0f, 0f, 0f);
    public float spinDrag = 0f;

    [Header("Ribbon")]
    public float ribbonWidth = 0.12f;
    public Vector3 ribbonUp = new Vector3(0f, 1f, 0f);
    public bool facesCamera = false;
    public Material material;

    /// <summary>The centre after each step, and at each contact between two steps.</summary>
    public readonly List<Vector3> Points = new List<Vector3>();
    /// <summary>Each bounce, and the contact that ends the flight.</summary>
    public readonly List<RaycastHit> Contacts = new List<RaycastHit>();

    // Slower than this along the normal, it slides instead of bouncing.
    const float BounceSpeed = 0.5f;
    // With more contacts than this in one step it is jammed, and waits for the next.
    const int MostContacts = 100;
    // More than the error of the engine's casts. The sphere is at least twice as large.
    const float Margin = 0.001f;
    // Unity's defaults: the least speed of a bounce, the sum of two contact offsets, and the top spin.
    const float BallBounceSpeed = 2f, BallGap = 0.02f, BallSpin = 7f;

    class Surface
    {
        public Vector3 normal, drag;
        public Collider collider;
        public float gap, friction, least, push;
    }

    Vector3 position, velocity, spin;
    SphereCollider probe;
    readonly List<Surface> near = new List<Surface>();
    double clock;  // Time, counted in steps.
    int bouncesLeft;
    // The normals of the surfaces that it touches, and of those that it has slid into without moving on.
    readonly List<Vector3> touching = new List<Vector3>(), pressing = new List<Vector3>();
    readonly List<Vector3> samples = new List<Vector3>(), sampleVelocities = new List<Vector3>();
    readonly List<Vector3> sides = new List<Vector3>(), vertices = new List<Vector3>();
    readonly List<Vector2> uvs = new List<Vector2>();
    readonly List<int> triangles = new List<int>();
    Mesh ribbon;
    Material plain;

    // A distance well above the rounding of floats at this place.
    float Skin => 1e-4f + 2e-6f * position.magnitude;

    void OnEnable()
    {
        ribbon = new Mesh { indexFormat = UnityEngine.Rendering.IndexFormat.UInt32 };
        plain = new Material(Shader.Find("Sprites/Default")) { color = new Color(1f, 0.69f, 0.23f, 0.9f) };
    }

    void OnDisable()
    {
        DestroyImmediate(ribbon);
        DestroyImmediate(plain);
        if (probe != null) DestroyImmediate(probe.gameObject);
    }

    void LateUpdate()
    {
        Simulate();
        BuildRibbon();
        Graphics.DrawMesh(ribbon, Matrix4x4.identity, material != null ? material : plain, gameObject.layer);
    }

    public void Simulate()
    {
        position = start;
        velocity = startVelocity;
        clock = 0;
        bouncesLeft = bounces;
        Points.Clear();
        Contacts.Clear();
        touching.Clear();
        Points.Add(start);
        // It may start out lying on the floor.
        touching.Add(-gravity.normalized);
        bool hitBackfaces = Physics.queriesHitBackfaces;
        Physics.queriesHitBackfaces = !isRigidBall;
        double lastStep = Math.Min(maxPoints - 1, fuse / step);
        if (isRigidBall) FlyBall(lastStep);
        else while (clock < lastStep && FlyStretch(Math.Min((Math.Floor(clock / stride) + 1) * stride, lastStep))) { }
        Physics.queriesHitBackfaces = hitBackfaces;
    }

    // Flies freely to the next point that the stride sweeps to. False once the flight is over.
    bool FlyStretch(double end)
    {
        samples.Clear();
        sampleVelocities.Clear();
        Vector3 move = Vector3.zero;
        for (double time = clock; time < end; time++)
        {
            velocity += gravity * step;
            velocity = wind + (velocity - wind) * Mathf.Max(0f, 1f - drag * step);
            move += velocity * (step * (float)Math.Min(1, end - time));
            samples.Add(position + move);
            sampleVelocities.Add(velocity);
        }
        Vector3 from = position;
        double fromClock = clock;
        if (!Sweep(move, end, out RaycastHit hit))
        {
            touching.RemoveAll(normal => MovesInto(-move, normal, 1e-5f));
            Points.AddRange(samples);
            return true;
        }
        int passed = Math.Max(0, (int)Math.Ceiling(clock - fromClock) - 1);
        for (int i = 0; i < passed; i++) Points.Add(samples[i]);
        velocity = sampleVelocities[passed];
        if (!FinishStep(hit, Math.Min(fromClock + passed + 1, end))) return false;
        bool isAtRest = velocity.magnitude < 1e-9f && (position - from).magnitude < Skin && clock - fromClock >= 1;
        if (!isAtRest) Points.Add(position);
        return !isAtRest;
    }

    // Goes on from a contact to the end of its step. False once the flight is over.
    bool FinishStep(RaycastHit hit, double end)
    {
        pressing.Clear();
        for (int count = 0; count < MostContacts; count++)
        {
            if (!Respond(hit)) return false;
            if (!Sweep(velocity * (step * (float)(end - clock)), end, out hit)) break;
        }
        clock = end;
        return true;
    }

    // Moves the sphere and the clock, up to `end` or to the first contact.
    bool Sweep(Vector3 move, double end, out RaycastHit hit)
    {
        float size = Mathf.Max(radius, 2f * Margin);
        bool isHit = Cast(size, move, Skin, out hit);
        // If the engine takes so small a gap for touching, a smaller sphere from farther off still finds the surface.
        if (Cast(size - Margin, move, 2f * Margin, out RaycastHit deeper) && !(isHit && hit.distance <= deeper.distance))
        {
            hit = deeper;
            isHit = true;
        }
        float share = isHit ? Mathf.Min(1f, hit.distance / Mathf.Max(move.magnitude, Skin)) : 1f;
        if (isHit && MovesInto(move, hit.normal, 1e-5f))
        {
            // The plane of the contact gives its time exactly.
            float gap = Vector3.Dot(position - hit.point, hit.normal) - size;
            share = gap < 0.1f * Skin ? 0f : Mathf.Min(1f, gap / -Vector3.Dot(move, hit.normal));
            if (share == 0f) position -= hit.normal * gap;
        }
        position += move * share;
        hit.point = position - hit.normal * size;
        clock = isHit ? clock + (end - clock) * share : end;
        if (isHit && share > 0f) pressing.Clear();
        return isHit;
    }

    // A cast does not see what it touches at its start, so it starts `lift` off those surfaces, and also ends so where
    // it only moves along them.
    bool Cast(float size, Vector3 move, float lift, out RaycastHit hit)
    {
        Vector3 from = position, way = move;
        foreach (Vector3 normal in touching)
        {
            from += normal * lift;
            if (MovesInto(move, normal, 1e-5f)) way -= normal * lift;
        }
        hit = default(RaycastHit);
        float length = way.magnitude;
        return length > 0f &&
            Physics.SphereCast(from, size, way / length, out hit, length, layers, QueryTriggerInteraction.Ignore);
    }

    // Changes the velocity at a contact. False if the flight ends there.
    bool Respond(RaycastHit hit)
    {
        Vector3 normal = hit.normal;
        touching.RemoveAll(other => Vector3.Dot(other, normal) > 0.99f);
        if (touching.Count == 3) touching.RemoveAt(0);
        touching.Add(normal);
        // With a stride, the chord can meet a surface that the arc is already leaving.
        if (!MovesInto(velocity, normal, 1e-5f) && (stride == 1 || bouncesLeft > 0)) return true;

        if ((position - Points[Points.Count - 1]).magnitude > 0.1f * Skin) Points.Add(position);
        float closing = -Vector3.Dot(velocity, normal);
        bool isBounce = closing >= BounceSpeed;
        if (isBounce || bouncesLeft <= 0) Contacts.Add(hit);
        if (bouncesLeft <= 0) return false;

        float rebound = isBounce ? bounciness * closing : 0f;
        Vector3 across = velocity + normal * closing;
        float speed = across.magnitude;
        velocity = normal * rebound;
        if (speed > 0f) velocity += across * Mathf.Max(0f, 1f - friction * (closing + rebound) / speed);
        if (isBounce) bouncesLeft--;
        else KeepToCrease(normal);
        return true;
    }

    // Between two surfaces it would slide off each into the other for ever. It follows the line where they meet.
    void KeepToCrease(Vector3 normal)
    {
        int blocker = pressing.FindIndex(other => MovesInto(velocity, other, 1e-5f));
        if (blocker >= 0)
        {
            Vector3 crease = Vector3.Cross(pressing[blocker], normal).normalized;
            velocity = crease * Vector3.Dot(velocity, crease);
            if (pressing.Exists(other => MovesInto(velocity, other, 1e-3f))) velocity = Vector3.zero;
        }
        pressing.Add(normal);
    }

    static bool MovesInto(Vector3 move, Vector3 normal, float angle) => Vector3.Dot(move, normal) < -angle * move.magnitude;

    void FlyBall(double lastStep)
    {
        if (probe == null)
        {
            // Physics.ComputePenetration needs a collider. This one is out of everything's way.
            probe = new GameObject("Throw probe") { hideFlags = HideFlags.HideAndDontSave }.AddComponent<SphereCollider>();
            probe.isTrigger = true;
            probe.transform.localPosition = new Vector3(0f, -1e5f, 0f);
        }
        spin = startSpin;
        // It sleeps once no point of it has moved 8.5 cm in half a second.
        double drift = 0, stillSince = 0;
        while (clock < lastStep - 1e-4 && (clock - stillSince) * step < 0.5 - 1e-6)
        {
            double share = Math.Min(1, lastStep - clock);
            bool goesOn = StepBall((float)share);
            Points.Add(position);
            if (!goesOn) return;
            clock += share;
            drift += (velocity.magnitude + spin.magnitude * radius) * step;
            if (drift <= 0.085) continue;
            drift = 0;
            stillSince = clock;
        }
    }

    // False once the flight is over.
    bool StepBall(float share)
    {
        velocity = wind + (velocity + gravity * step - wind) * Mathf.Max(0f, 1f - drag * step);
        spin = Vector3.ClampMagnitude(spin * Mathf.Max(0f, 1f - spinDrag * step), BallSpin);
        near.Clear();
        probe.radius = radius + BallGap;
        foreach (Collider other in Physics.OverlapSphere(position, probe.radius, layers, QueryTriggerInteraction.Ignore))
        {
            if (Physics.ComputePenetration(probe, position, Quaternion.identity, other, other.transform.position,
                                           other.transform.rotation, out Vector3 normal, out float overlap))
                near.Add(new Surface { normal = normal, gap = BallGap - overlap, collider = other });
        }
        near.Sort((a, b) => a.gap.CompareTo(b.gap));
        if (!Collide(near)) return false;

        // A cast does not see what it starts in, so the sphere is smaller by as much as the ball may sink, or has.
        Vector3 move = velocity * (step * share), from = position;
        float depth = Mathf.Min(Margin, 0.02f * radius), sunk = near.Count > 0 ? Margin - near[0].gap : 0f;
        float done = 1f, length = move.magnitude;
        if (length > 0.75f * radius &&
            Physics.SphereCast(position, radius - Mathf.Max(depth, sunk), move / length, out RaycastHit hit, length, layers,
                               QueryTriggerInteraction.Ignore) && Vector3.Dot(hit.normal, move) < -depth)
        {
            float closing = -Vector3.Dot(hit.normal, move);
            float touch = Mathf.Max(0f, Vector3.Dot(position - hit.point, hit.normal) - radius) / closing;
            done = Mathf.Min(1f, touch + depth / closing);
            position += move * touch;
            if (!Collide(new List<Surface> { new Surface { normal = hit.normal, collider = hit.collider } })) return false;
        }
        position = from + move * done;
        foreach (Surface surface in near)
        {
            float lifted = radius * (1f - (float)Math.Cos(Vector3.Cross(spin, surface.normal).magnitude * step));
            float deep = -surface.gap - Vector3.Dot(position - from, surface.normal) - lifted;
            position += surface.normal * (0.36f * Mathf.Max(0f, deep - Margin));
        }
        return true;
    }

    // Changes the velocity and the spin by the impulses of some surfaces. False if the flight ends there.
    bool Collide(List<Surface> surfaces)
    {
        foreach (Surface surface in surfaces)
        {
            var own = surface.collider.sharedMaterial;
            float bounce = (bounciness + (own != null ? own.bounciness : 0f)) / 2f;
            float closing = -Vector3.Dot(velocity, surface.normal), allowed = Mathf.Max(surface.gap, 0f) / step;
            surface.friction = (friction + (own != null ? own.dynamicFriction : 0.6f)) / 2f;
            surface.least = bounce > 0f && closing > Mathf.Max(BallBounceSpeed, allowed) ? bounce * closing : -allowed;
        }
        for (int round = 0; round < (surfaces.Count > 1 ? 10 : 1); round++) surfaces.ForEach(Push);
        spin = Vector3.ClampMagnitude(spin, BallSpin);
        foreach (Surface surface in surfaces)
        {
            if (surface.push <= 0f || (surface.least <= 0f && bouncesLeft > 0)) continue;
            Contacts.Add(new RaycastHit { point = position - surface.normal * (radius + surface.gap), normal = surface.normal });
            if (--bouncesLeft < 0) return false;
        }
        return true;
    }

    void Push(Surface surface)
    {
        Vector3 normal = surface.normal, arm = normal * -(radius + surface.gap / 2f);
        float push = Mathf.Max(0f, surface.push + surface.least - Vector3.Dot(velocity, normal));
        velocity += normal * (push - surface.push);
        float perInertia = 2.5f / (radius * radius);
        Vector3 moving = velocity + Vector3.Cross(spin, arm), slip = moving - normal * Vector3.Dot(moving, normal);
        Vector3 impulse = Vector3.ClampMagnitude(surface.drag - slip / (1f + Vector3.Dot(arm, arm) * perInertia), surface.friction * push);
        velocity += impulse - surface.drag;
        spin += Vector3.Cross(arm, impulse - surface.drag) * perInertia;
        surface.push = push;
        surface.drag = impulse;
    }

    // A unit vector across each segment. One that runs straight toward what it should face keeps its neighbour's.
    void FindSides()
    {
        Camera viewer = facesCamera ? Camera.main : null;
        sides.Clear();
        for (int i = 1; i < Points.Count; i++)
        {
            Vector3 facing = viewer != null ? viewer.transform.position - Points[i] : ribbonUp;
            sides.Add(Vector3.Cross(facing.normalized, (Points[i] - Points[i - 1]).normalized).normalized);
        }
        Vector3 last = sides.Find(side => side != Vector3.zero);
        if (last == Vector3.zero) last = Vector3.right;
        for (int i = 0; i < sides.Count; i++)
        {
            if (sides[i] != Vector3.zero) last = Vector3.Dot(sides[i], last) < 0f ? -sides[i] : sides[i];
            sides[i] = last;
        }
    }

    // Two vertices for each point. u runs across, and v from 0 to 1 by length.
    void BuildRibbon()
    {
        ribbon.Clear();
        if (Points.Count < 2) return;
        FindSides();
        vertices.Clear();
        uvs.Clear();
        triangles.Clear();
        float total = 1e-30f, length = 0f;
        for (int i = 1; i < Points.Count; i++) total += (Points[i] - Points[i - 1]).magnitude;
        for (int i = 0; i < Points.Count; i++)
        {
            int before = Math.Max(i - 1, 0);
            Vector3 half = (sides[before] + sides[Math.Min(i, sides.Count - 1)]).normalized * (ribbonWidth / 2f);
            length += (Points[i] - Points[before]).magnitude;
            vertices.Add(Points[i] - half);
            vertices.Add(Points[i] + half);
            uvs.Add(new Vector2(0f, length / total));
            uvs.Add(new Vector2(1f, length / total));
            if (i > 0) triangles.AddRange(new[] { 2 * i - 2, 2 * i + 1, 2 * i - 1, 2 * i - 2, 2 * i, 2 * i + 1 });
        }
        ribbon.SetVertices(vertices);
        ribbon.SetUVs(0, uvs);
        ribbon.SetTriangles(triangles, 0);
    }
}
