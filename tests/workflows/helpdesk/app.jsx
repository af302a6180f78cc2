// The help desk's pages. Every change waits for the server's answer.
import { createRoot } from "react-dom/client";
import simpleRestProvider from "ra-data-simple-rest";
import {
  Admin, AutocompleteInput, BooleanField, BooleanInput, BulkDeleteButton, BulkUpdateButton, Create, Datagrid,
  DeleteButton, Edit, List, NumberField, NumberInput, ReferenceField, ReferenceInput, Resource, SaveButton,
  SearchInput, SelectField, SelectInput, SimpleForm, TextField, TextInput, Toolbar, minValue, required,
} from "react-admin";

const choices = (...names) => names.map((name) => ({ id: name, name }));
const statuses = choices("Open", "Pending", "Closed");
const priorities = choices("Low", "Normal", "High", "Urgent");
const plans = choices("Free", "Team", "Enterprise");
const teams = choices("Billing", "Devices", "Accounts");
const byName = { field: "name", order: "ASC" };
const search = <SearchInput key="q" source="q" alwaysOn />;

const EditForm = ({ children }) => (
  <Edit mutationMode="pessimistic">
    <SimpleForm
      toolbar={
        <Toolbar sx={{ justifyContent: "space-between" }}>
          <SaveButton />
          <DeleteButton mutationMode="pessimistic" />
        </Toolbar>
      }
    >
      {children}
    </SimpleForm>
  </Edit>
);

const TicketList = () => (
  <List
    sort={{ field: "id", order: "DESC" }}
    filters={[
      search,
      <SelectInput key="status" source="status" choices={statuses} alwaysOn />,
      <SelectInput key="priority" source="priority" choices={priorities} />,
      <ReferenceInput key="customer" source="customer_id" reference="customers" sort={byName} />,
      <ReferenceInput key="agent" source="agent_id" reference="agents" sort={byName} />,
    ]}
  >
    <Datagrid
      rowClick="edit"
      bulkActionButtons={
        <>
          <BulkUpdateButton
            label="Close tickets"
            data={{ status: "Closed" }}
            mutationMode="pessimistic"
            confirmTitle="Close tickets"
            confirmContent="Are you sure you want to close the selected tickets?"
          />
          <BulkDeleteButton mutationMode="pessimistic" />
        </>
      }
    >
      <TextField source="id" label="Number" />
      <TextField source="subject" />
      <ReferenceField source="customer_id" reference="customers" sortable={false} />
      <ReferenceField source="agent_id" reference="agents" sortable={false} emptyText="Unassigned" />
      <SelectField source="status" choices={statuses} />
      <SelectField source="priority" choices={priorities} />
      <NumberField source="minutes" label="Minutes spent" />
    </Datagrid>
  </List>
);

const TicketInputs = () => (
  <>
    <TextInput source="subject" validate={required()} />
    <ReferenceInput source="customer_id" reference="customers" sort={byName} perPage={10}>
      <AutocompleteInput validate={required()} />
    </ReferenceInput>
    <ReferenceInput source="agent_id" reference="agents" sort={byName} perPage={10} />
    <SelectInput source="status" choices={statuses} validate={required()} />
    <SelectInput source="priority" choices={priorities} validate={required()} />
    <NumberInput source="minutes" label="Minutes spent" validate={[required(), minValue(0)]} />
  </>
);

const TicketEdit = () => (
  <EditForm>
    <TicketInputs />
  </EditForm>
);

const TicketCreate = () => (
  <Create redirect="list">
    <SimpleForm defaultValues={{ status: "Open", priority: "Normal", minutes: 0 }}>
      <TicketInputs />
    </SimpleForm>
  </Create>
);

const CustomerList = () => (
  <List filters={[search, <SelectInput key="plan" source="plan" choices={plans} />]}>
    <Datagrid rowClick="edit" bulkActionButtons={<BulkDeleteButton mutationMode="pessimistic" />}>
      <TextField source="name" />
      <TextField source="email" />
      <SelectField source="plan" choices={plans} />
      <NumberField source="seats" locales="en-US" />
    </Datagrid>
  </List>
);

const CustomerEdit = () => (
  <EditForm>
    <TextInput source="name" validate={required()} />
    <TextInput source="email" validate={required()} />
    <SelectInput source="plan" choices={plans} validate={required()} />
    <NumberInput source="seats" validate={[required(), minValue(1)]} />
  </EditForm>
);

const AgentList = () => (
  <List filters={[search]}>
    <Datagrid rowClick="edit" bulkActionButtons={false}>
      <TextField source="name" />
      <SelectField source="team" choices={teams} />
      <BooleanField source="on_call" />
    </Datagrid>
  </List>
);

const AgentEdit = () => (
  <EditForm>
    <TextInput source="name" validate={required()} />
    <SelectInput source="team" choices={teams} validate={required()} />
    <BooleanInput source="on_call" />
  </EditForm>
);

createRoot(document.getElementById("root")).render(
  <Admin title="Help desk" dataProvider={simpleRestProvider("/api")} disableTelemetry>
    <Resource name="tickets" list={TicketList} edit={TicketEdit} create={TicketCreate} recordRepresentation="subject" />
    <Resource name="customers" list={CustomerList} edit={CustomerEdit} recordRepresentation="name" />
    <Resource name="agents" list={AgentList} edit={AgentEdit} recordRepresentation="name" />
  </Admin>,
);
